"""The executables, one a file: thin rclpy wrappers around the core. They share `support`."""
