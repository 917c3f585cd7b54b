"""The catalogue. Sizes are in metres, and each piece faces +y."""
