// Resolves a RULE argument (a shipped rule, an adapter or an .ini file) to its sources and build options.
#pragma once

#include "sim/support/ini.h"
#include "sim/support/string_list.h"

/// The default name of a project file.
#define CC_PROJECT_FILE "clipcheck.ini"

typedef struct cc_rule_spec {
    char *name;             // rule name shown in reports
    char *argument;         // the unmodified RULE argument
    char *directory;        // directory of the adapter or the .ini file
    char *breaks_directory; // directory of the rule's named breaks
    cc_ini *ini;            // parsed .ini file; nullptr for a bare adapter
    bool is_machine;        // the .ini describes a binary, and there are no sources
    GPtrArray *sources;     // source paths, with the adapter first
    GPtrArray *targets;     // the sources for an 8-bit compiler
    GPtrArray *flags;       // compiler flags
    GPtrArray *libs;        // linker flags
    int32_t heap_mb;
} cc_rule_spec;

cc_rule_spec *cc_rule_spec_read(const char *argument, GError **error);
void cc_rule_spec_free(cc_rule_spec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_rule_spec, cc_rule_spec_free)

/// Returns true if `argument`, a RULE argument, is a file's path and not a shipped rule's name.
bool cc_rule_is_path(const char *argument);

/// Returns the shipped rules' names, sorted.
char **cc_list_shipped_rules(void);

typedef enum cc_language { CC_LANGUAGE_C, CC_LANGUAGE_CXX, CC_LANGUAGE_COUNT } cc_language;

/// Returns the language of `path`: C++ if it ends in .cpp, .cc or .cxx, and otherwise C.
cc_language cc_get_source_language(const char *path);
bool cc_rule_spec_has_language(const cc_rule_spec *spec, cc_language language);
