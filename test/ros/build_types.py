"""Generate the vision_msgs and control_msgs types that the nodes use, into the running venv.

There are wheels of rclpy and of ROS's interface generators, but none of these two packages. Only
names, types and order of fields matter on the wire; a `fullros` test compares the type hashes with
the real packages'. Needs a C++ compiler and Python's headers.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.metadata import version
from pathlib import Path

HEADER = "std_msgs/Header header"
RESULTS = "ObjectHypothesisWithPose[] results"
TOLERANCE = "float64 position; float64 velocity; float64 acceleration"
STATE = "sensor_msgs/JointState state"
GRIP = "float64 position; float64 effort; bool stalled; bool reached_goal"
POINT = "trajectory_msgs/JointTrajectoryPoint"
MULTI = "trajectory_msgs/MultiDOFJointTrajectoryPoint"
TYPES = {
    "vision_msgs": {
        "msg/Point2D": "float64 x; float64 y",
        "msg/Pose2D": "Point2D position; float64 theta",
        "msg/BoundingBox2D": "Pose2D center; float64 size_x; float64 size_y",
        "msg/BoundingBox3D": "geometry_msgs/Pose center; geometry_msgs/Vector3 size",
        "msg/ObjectHypothesis": "string class_id; float64 score",
        "msg/ObjectHypothesisWithPose": """ObjectHypothesis hypothesis;
            geometry_msgs/PoseWithCovariance pose""",
        "msg/Detection2D": f"{HEADER}; {RESULTS}; BoundingBox2D bbox; string id",
        "msg/Detection3D": f"{HEADER}; {RESULTS}; BoundingBox3D bbox; string id",
        "msg/VisionClass": "uint16 class_id; string class_name",
        "msg/LabelInfo": f"{HEADER}; VisionClass[] class_map; float32 threshold",
        "msg/Detection2DArray": f"{HEADER}; Detection2D[] detections",
        "msg/Detection3DArray": f"{HEADER}; Detection3D[] detections",
    },
    "control_msgs": {
        "msg/JointTolerance": f"string name; {TOLERANCE}",
        "msg/JointComponentTolerance": f"string joint_name; uint16 component; {TOLERANCE}",
        "action/FollowJointTrajectory": f"""trajectory_msgs/JointTrajectory trajectory;
            trajectory_msgs/MultiDOFJointTrajectory multi_dof_trajectory;
            JointTolerance[] path_tolerance; JointComponentTolerance[] component_path_tolerance;
            JointTolerance[] goal_tolerance; JointComponentTolerance[] component_goal_tolerance;
            builtin_interfaces/Duration goal_time_tolerance; ---;
            int32 error_code; string error_string; ---;
            {HEADER}; string[] joint_names; {POINT} desired; {POINT} actual; {POINT} error;
            string[] multi_dof_joint_names;
            {MULTI} multi_dof_desired; {MULTI} multi_dof_actual; {MULTI} multi_dof_error""",
        "action/ParallelGripperCommand": f"""sensor_msgs/JointState command; ---;
            {STATE}; bool stalled; bool reached_goal; ---; {STATE}""",
        "msg/GripperCommand": "float64 position; float64 max_effort",
        "action/GripperCommand": f"GripperCommand command; ---; {GRIP}; ---; {GRIP}",
    },
}

CMAKE = """
cmake_minimum_required(VERSION 3.20)
project({package} C CXX)
find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
foreach(need {needs})
  find_package(${{need}} REQUIRED)
endforeach()
rosidl_generate_interfaces({package} {files} DEPENDENCIES {needs})
# The wheels' targets name include folders of the machine that built them.
get_directory_property(imported IMPORTED_TARGETS)
foreach(target ${{imported}})
  get_target_property(folders ${{target}} INTERFACE_INCLUDE_DIRECTORIES)
  if(folders)
    list(FILTER folders EXCLUDE REGEX "/cp3[0-9]+-cp3[0-9]+/")
    set_target_properties(${{target}} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${{folders}}")
  endif()
endforeach()
ament_package()
"""
MANIFEST = """<package format="3"><name>{package}</name><version>0.0.0</version>
<description>Types for tests</description><license>Apache-2.0</license>
<maintainer email="maintainers@example.org">graspnet_ros maintainers</maintainer>
<member_of_group>rosidl_interface_packages</member_of_group></package>
"""


def write_package(package: str, source: Path) -> None:
    files = {f"{name}.{name.partition('/')[0]}": fields for name, fields in TYPES[package].items()}
    for name, fields in files.items():
        (source / name).parent.mkdir(exist_ok=True)
        (source / name).write_text(re.sub(r";\s*", "\n", fields) + "\n")
    needs = " ".join(sorted(set(re.findall(r"(\w+)/", " ".join(files.values())))))
    cmake = CMAKE.format(package=package, needs=needs, files=" ".join(files))
    (source / "CMakeLists.txt").write_text(cmake)
    (source / "package.xml").write_text(MANIFEST.format(package=package))


def install(source: Path) -> None:
    prefix, build = sys.prefix, source / "build"
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "AMENT_PREFIX_PATH": prefix}
    settings = {
        "CMAKE_INSTALL_PREFIX": prefix,
        "CMAKE_PREFIX_PATH": prefix,
        "Python3_EXECUTABLE": sys.executable,
        "BUILD_TESTING": "OFF",
    }
    options = [f"-D{name}={value}" for name, value in settings.items()]
    for command in (
        ["cmake", "-G", "Ninja", "-S", str(source), "-B", str(build), *options],
        ["cmake", "--build", str(build), "--target", "install"],
    ):
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{done.stdout[-4000:]}{done.stderr[-4000:]}\ncould not build the types")


def main() -> None:
    if sys.prefix == sys.base_prefix:
        sys.exit("run this with a venv's Python: it installs into that venv")
    if not shutil.which(os.environ.get("CXX", "c++")):
        sys.exit("a C++ compiler is needed: apt install g++ python3-dev")
    for package, types in TYPES.items():
        recipe = hashlib.sha256(f"{types}{CMAKE}{version('ros-rclpy')}".encode()).hexdigest()
        stamp = Path(sysconfig.get_path("purelib"), package, "recipe.sha256")
        if stamp.is_file() and stamp.read_text() == recipe:
            continue
        print(f"generating {package}, once", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            write_package(package, Path(folder))
            install(Path(folder))
        stamp.write_text(recipe)


if __name__ == "__main__":
    main()
