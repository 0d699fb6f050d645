# Each target does all of its own set-up, on Debian or Ubuntu.
PYTHON ?= python3
BIN := .venv/bin
INTERFACES := $(wildcard msg/* srv/* action/* requirements/*) CMakeLists.txt setup.py pyproject.toml
LIBRARIES := build-essential cmake python3-dev python3-venv libusb-1.0-0 libgl1 libegl1 \
	libegl-mesa0 libgl1-mesa-dri libportaudio2

export ROS_AUTOMATIC_DISCOVERY_RANGE := LOCALHOST
# A sourced ROS must not mix with the one in .venv.
unexport PYTHONPATH AMENT_PREFIX_PATH CMAKE_PREFIX_PATH LD_LIBRARY_PATH ROS_DISTRO RMW_IMPLEMENTATION
# The ROS 2 wheels set this for their own environment, and it would hide another's libraries.
unexport _ROS_WHEELS_BOOTSTRAP_COMPLETE

.PHONY: demo install test lint test-jazzy

demo: install
	$(BIN)/reflect demo

install: .venv/.models

.venv/.models: .venv/.installed
	$(BIN)/reflect download --config config/sim.yaml
	touch $@

.venv/.installed: $(INTERFACES)
	scripts/install-packages $(LIBRARIES)
	@echo "Downloading ROS 2 Kilted, PyTorch and the other libraries (about 4 GB) into .venv."
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --upgrade pip
	$(BIN)/pip install --editable ".[all,ros,test]"
	touch $@

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint install
	scripts/install-packages --optional chromium iproute2
	$(BIN)/pytest

# ROS 2 Jazzy over the libraries in .venv: builds with colcon and runs the node tests.
JAZZY := $(CURDIR)/.venv-jazzy
JAZZY_WHEELS := $(addprefix ros-jazzy-,rclpy rmw-fastrtps-cpp common-interfaces ament-cmake \
	ament-package ament-cmake-ros ament-cmake-gmock ament-cmake-gtest ament-cmake-pytest \
	ament-cmake-include-directories python-cmake-module rosidl-default-generators \
	rosidl-core-generators)
COLCON := ROS_DISTRO=jazzy PATH="$(JAZZY)/bin:$$PATH" AMENT_PREFIX_PATH="$(JAZZY)" CMAKE_PREFIX_PATH="$(JAZZY)" \
	colcon --log-base build/log
SITE := -c "import site; print(site.getsitepackages()[0])"

.venv-jazzy/.installed: .venv/.installed
	@echo "Downloading ROS 2 Jazzy and colcon into .venv-jazzy."
	$(PYTHON) -m venv .venv-jazzy
	.venv-jazzy/bin/pip install --quiet $(JAZZY_WHEELS) colcon-ros catkin-pkg "setuptools<80"
	$(BIN)/python $(SITE) > "$$(.venv-jazzy/bin/python $(SITE))/libraries.pth"
	touch $@

test-jazzy: .venv-jazzy/.installed install
	$(COLCON) build --build-base build/jazzy --install-base build/install
	$(COLCON) test --build-base build/jazzy --install-base build/install \
		--event-handlers console_direct+ --return-code-on-test-failure
