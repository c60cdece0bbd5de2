// The support function for -femulated-tls. A rule has one thread, so each thread-local has one instance,
// which is allocated in the rule's heap and is therefore part of the snapshot.
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

// The control block that the compiler emits, as a writable global, for each thread-local.
typedef struct thread_local_control {
    size_t size, alignment;
    void *instance;
    const void *initial_value; // initial bytes of the variable; nullptr for zero initialization
} thread_local_control;

void *__emutls_get_address(thread_local_control *control);
void *__emutls_get_address(thread_local_control *control) {
    if (!control->instance) {
        control->instance = aligned_alloc(control->alignment, control->size);
        if (control->initial_value)
            memcpy(control->instance, control->initial_value, control->size);
        else
            memset(control->instance, 0, control->size);
    }
    return control->instance;
}
