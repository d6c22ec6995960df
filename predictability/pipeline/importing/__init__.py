"""The steps of `import_results`.

Files are stored, and everything else is derived from all stored files and staff's decisions, so
the order of imports cannot matter:

    store_files -> credit_rows -> identify_players -> save_players
                -> for each season that changed: link_events, choose_matches, correct -> save_season
"""
