"""The public Python interface, which `kgbuild` exports and the command line calls."""
