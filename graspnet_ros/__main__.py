"""`python -m graspnet_ros` is `graspnet`."""

from graspnet_ros.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
