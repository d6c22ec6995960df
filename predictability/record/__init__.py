"""The rules of the as-published record: what is written, what is on time, and what joins."""
