// Disassembles a library with objdump, and matches each instruction against a list of safe ones. The result
// is stored in the build cache.
#include "sim/rule/instruction_audit.h"

#include "sim/rule/cache.h"
#include "sim/support/string_list.h"
#include "sim/support/text.h"

#include <string.h>

// Matches an instruction in Intel syntax. The only fs or gs operand that it allows is the stack protector's
// canary.
static const char safe_instruction_pattern[] =
    "^(?!.*\\b[fg]s:(?!0x28\\b))"
    "(?:(?:lock|rep|repn?[ze]|bnd|notrack|data16|addr32|rex[.WRXB]*|[cdes]s|\\{[a-z0-9]+\\}) +)*"
    "(?:"
    // Any instruction with a vector or mask register operand
    "[a-z0-9]+ .*\\b(?:[xyz]?mm[0-9]+|k[0-7])\\b|"
    "(?:"
    // General-purpose instructions
    "mov(?:abs|be|nti|sx|sxd|zx)?|lea|xchg|xadd|cmpxchg(?:8b|16b)?|push|pop|pushf|popf|enter|leave|"
    "add|adc|adcx|adox|sub|sbb|inc|dec|neg|i?mul|mulx|i?div|cmp|test|and|andn|or|xor|not|"
    "(?:sa[lr]|sh[lr]|ro[lr]|rc[lr])[xd]?|bt[crs]?|bs[fr]|bswap|[lt]zcnt|popcnt|bextr|bls[ir]|blsmsk|bzhi|"
    "pdep|pext|crc32|"
    "cbw|cwde?|cdqe?|cqo|set[a-z]+|cmov[a-z]+|j[a-z]+|loop[a-z]*|call|ret|[ls]ahf|clc|stc|cmc|cld|std|xlat|"
    "movs|stos|lods|scas|cmps|nop|pause|endbr64|ud[012]|int3|hlt|prefetch[a-z0-9]*|[lms]fence|vzero(?:upper|"
    "all)|emms|"
    "v?cvtt?s[sd]2u?si|"
    // Feature detection, which is constant on one machine
    "cpuid|xgetbv|"
    // x87, but not the instructions that replace the whole floating-point environment
    "(?!fldenv|frstor|fxrstor)f[a-z0-9]+"
    ")(?: |$))";

// Returns the first unsafe instruction of `listing` and its function, or an empty string.
static char *find_unsafe_instruction(const char *listing) {
    g_autoptr(GRegex) safe_instruction =
        g_regex_new(safe_instruction_pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, nullptr);
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    const char *function = "";
    for (char **line = lines; *line; line++) {
        // A function starts with "<name>:". An instruction starts with a tab, and may end with " # target" or
        // "<target>".
        if (**line == '<' && g_str_has_suffix(*line, ">:")) {
            (*line)[strlen(*line) - strlen(">:")] = '\0';
            function = *line + 1;
        } else if (**line == '\t') {
            (*line)[strcspn(*line, "#<")] = '\0';
            const char *instruction = g_strstrip(*line);
            if (!g_str_equal(instruction, "...") && !g_regex_match(safe_instruction, instruction, 0, nullptr))
                return g_strdup_printf("'%s' in %.100s", instruction, function);
        }
    }
    return g_strdup("");
}

static bool write_audit(void *library, const char *, const char *product, GPtrArray *inputs, GError **error) {
    g_autofree char *listing = nullptr;
    const char *const argv[] = {
        "objdump", "--disassemble", "--demangle", "--no-addresses", "--no-show-raw-insn",
        "-Mintel", library,         nullptr};
    cc_strings_append(inputs, library);
    if (!cc_subprocess_run(argv, &listing, error))
        return false;
    if (!strstr(listing, ">:\n\t"))
        return cc_fail(error, "objdump printed no instructions");
    g_autofree char *result = find_unsafe_instruction(listing);
    return cc_file_write(product, result, -1, error);
}

char *cc_audit_instructions(const char *library) {
#ifndef __x86_64__
    return nullptr; // there is no list of safe instructions for this architecture
#endif
    g_autoptr(GError) error = nullptr;
    g_autoptr(GPtrArray) recipe = cc_strings_new();
    cc_strings_append(recipe, library, safe_instruction_pattern);
    g_autofree char *objdump = cc_program_find("objdump", "binutils", &error);
    g_autofree char *product =
        objdump ? cc_cache_get(objdump, recipe, ".audit", write_audit, (void *)library, &error) : nullptr;
    g_autofree char *instruction = product ? cc_file_read(product, nullptr, &error) : nullptr;
    if (!instruction)
        return g_strdup_printf("the rule's instructions could not be checked: %s", error->message);
    if (!*instruction)
        return nullptr;
    return g_strdup_printf("the rule has the instruction %s, which may depend on state outside its "
                           "snapshots; replace that code when it is built for clipcheck",
                           instruction);
}
