"""Two tours of fictional players, played point by point from a seed. Free of Django."""
