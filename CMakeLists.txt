cmake_minimum_required(VERSION 3.22)
project(reflect_ros)

find_package(ament_cmake REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(rosidl_default_generators REQUIRED)

set(message_packages action_msgs builtin_interfaces geometry_msgs std_msgs)
foreach(package ${message_packages})
  find_package(${package} REQUIRED)
endforeach()

# The ROS 2 wheels export include folders that exist only where they were built.
get_directory_property(imported_targets IMPORTED_TARGETS)
list(FILTER imported_targets INCLUDE REGEX "__rosidl_generator_py$")
foreach(target ${imported_targets})
  get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
  set(existing "")
  foreach(folder ${folders})
    if(EXISTS "${folder}")
      list(APPEND existing "${folder}")
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${existing}")
endforeach()

file(GLOB interfaces RELATIVE ${CMAKE_SOURCE_DIR} CONFIGURE_DEPENDS
  msg/*.msg srv/*.srv action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES ${message_packages})

# CMake refuses to export NumPy's include folder from a .venv inside the source tree.
set_target_properties(${PROJECT_NAME}__rosidl_generator_py PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "")

# rosidl has already claimed this Python package, so ament_python_install_package would clash.
install(DIRECTORY reflect_ros/ DESTINATION ${PYTHON_INSTALL_DIR}/${PROJECT_NAME}
  PATTERN __pycache__ EXCLUDE
  REGEX "/reflect_ros/(msg|srv|action)/[^/]+\\.(py|c)$|\\.so$" EXCLUDE)
install(DIRECTORY config launch requirements DESTINATION share/${PROJECT_NAME}
  PATTERN __pycache__ EXCLUDE)

install(PROGRAMS scripts/reflect DESTINATION bin)
foreach(node scene_graph audio_events robot_events summarizer explainer visualizer
    ur5e_bridge microphone skill_server ur5e_skill_server bag_player sim_cell)
  install(PROGRAMS scripts/node DESTINATION lib/${PROJECT_NAME} RENAME ${node})
endforeach()

if(BUILD_TESTING)
  add_test(NAME nodes
    COMMAND ${Python3_EXECUTABLE} -P -m pytest -p no:cacheprovider test/messages test/nodes
    WORKING_DIRECTORY ${CMAKE_SOURCE_DIR})
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
