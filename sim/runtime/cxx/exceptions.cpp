// Replaces the parts of libstdc++'s exception handling that keep state outside a snapshot or end the process.
#include "sim/runtime/link.h"

#include <cxxabi.h>
#include <exception>
#include <stdio.h>
#include <stdlib.h>
#include <typeinfo>

namespace {

// At least the size of the header that the Itanium C++ ABI puts before an exception object.
constexpr size_t EXCEPTION_HEADER_BYTES = 256;

// The ABI's per-thread list of exceptions in flight. As a global, it is restored with the exception objects.
void *exception_globals[2];

const char *get_current_message() {
    try {
        throw;
    } catch (const std::exception &exception) {
        return exception.what();
    } catch (...) {
        return "";
    }
}

} // namespace

// libstdc++'s allocator would reserve an emergency pool of 73 KB in every snapshot.
namespace __cxxabiv1 {
extern "C" {

void *__cxa_allocate_exception(size_t size) noexcept {
    auto *const header = static_cast<char *>(calloc(1, EXCEPTION_HEADER_BYTES + size));
    return header + EXCEPTION_HEADER_BYTES;
}

void __cxa_free_exception(void *exception) noexcept {
    free(static_cast<char *>(exception) - EXCEPTION_HEADER_BYTES);
}

__cxa_dependent_exception *__cxa_allocate_dependent_exception() noexcept {
    return static_cast<__cxa_dependent_exception *>(calloc(1, EXCEPTION_HEADER_BYTES));
}

void __cxa_free_dependent_exception(__cxa_dependent_exception *exception) noexcept {
    free(exception);
}

__cxa_eh_globals *__cxa_get_globals() noexcept {
    return reinterpret_cast<__cxa_eh_globals *>(exception_globals);
}

__cxa_eh_globals *__cxa_get_globals_fast() noexcept {
    return __cxa_get_globals();
}

void __cxa_pure_virtual() {
    cc_rule_link.report_crash(cc_rule_link.host, "pure-virtual-call", "it called a pure virtual function");
    __builtin_trap();
}

void __cxa_deleted_virtual() {
    __cxa_pure_virtual();
}
}
} // namespace __cxxabiv1

// The default handler of std::terminate.
void __gnu_cxx::__verbose_terminate_handler() {
    char signature_key[200] = "terminate";
    char detail[200] = "it called std::terminate";
    if (const std::type_info *type = abi::__cxa_current_exception_type()) {
        const char *demangled = abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr);
        const char *name = demangled ? demangled : type->name();
        const char *message = get_current_message();
        snprintf(signature_key, sizeof signature_key, "uncaught-%s", name);
        snprintf(detail, sizeof detail, "it threw an uncaught %s%s%s", name, *message ? ": " : "", message);
    }
    cc_rule_link.report_crash(cc_rule_link.host, signature_key, detail);
}
