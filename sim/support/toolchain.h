// The names of the LLVM programs and packages. cmake/toolchain.cmake defines CC_LLVM_VERSION.
#pragma once

#define CC_CLANG "clang-" CC_LLVM_VERSION ///< The name of the clang executable, and of its Debian package.
#define CC_LLVM_SYMBOLIZER "llvm-symbolizer-" CC_LLVM_VERSION
#define CC_LLVM_PACKAGE "llvm-" CC_LLVM_VERSION
#define CC_CLANG_RUNTIME_PACKAGE "libclang-rt-" CC_LLVM_VERSION "-dev"
#define CC_LIBCLANG_PACKAGE "libclang1-" CC_LLVM_VERSION
