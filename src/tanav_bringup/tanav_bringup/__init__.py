"""The `tanav` command line and the start-up of the stack."""
