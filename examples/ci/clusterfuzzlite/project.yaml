language: c++
# The default image, Ubuntu 20.04, has an older glibc than targets exported on Debian 12 need.
base_os_version: ubuntu-24-04
