"""The default scorer: task achievability from recognised places and a graph of the driven floor."""
