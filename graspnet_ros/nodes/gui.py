"""The `gui` executable. It imports its node late, so that an early Ctrl-C is clean too."""

import sys

from graspnet_ros.nodes.running import run


def main() -> int:
    return run("gui_node", "GuiNode")


if __name__ == "__main__":
    sys.exit(main())
