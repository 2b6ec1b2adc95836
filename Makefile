# Each target does its own set-up. ARGS goes to the demo or to pytest.
PYTHON ?= python3
ROS_PYTHON ?= /usr/bin/python3
PIP = -m pip install --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test lint test-setup gazebo ros ros-test

demo: .venv/product.done
	.venv/bin/graspnet demo $(ARGS)

test: test-setup
	.venv/bin/python -m pytest $(ARGS)

lint: test-setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

test-setup: .venv/test.done

# Gazebo without ROS, for `--sim gazebo`. Needs micromamba.
gazebo: .venv/gazebo.done

# With ROS 2 Jazzy sourced. Afterwards: source install/setup.bash
ros: .venv-ros/product.done
	.venv-ros/bin/python -m colcon build

ros-test: ros
	. install/setup.sh && .venv-ros/bin/python -m pytest -m "ros or fullros" --require ros \
		--require fullros $(ARGS)

.venv/product.done: setup.py constraints.txt
	$(PYTHON) -m venv .venv
	.venv/bin/python $(PIP) --editable .
	touch $@

.venv/test.done: .venv/product.done test/ros/requirements.txt test/ros/build_types.py
	.venv/bin/python $(PIP) --editable '.[test]' --requirement test/ros/requirements.txt
	.venv/bin/python test/ros/build_types.py
	touch $@

.venv/gazebo.done: config/gazebo-environment.yaml | .venv/product.done
	micromamba create --yes --prefix $(CURDIR)/.venv/gazebo --file $<
	touch $@

.venv-ros/product.done: setup.py constraints.txt
	@test "$$ROS_DISTRO" = jazzy || { echo "First: source /opt/ros/jazzy/setup.bash"; exit 2; }
	$(ROS_PYTHON) -m venv --system-site-packages .venv-ros
	.venv-ros/bin/python $(PIP) --editable '.[test]'
	touch $@
