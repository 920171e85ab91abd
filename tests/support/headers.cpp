// CMake needs a source in a target that only precompiles headers.
