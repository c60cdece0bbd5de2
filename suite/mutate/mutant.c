// Creates and describes mutants, and reads the headers of named breaks.
#include "suite/mutate/mutant.h"

#include "sim/rule/breaks.h"
#include "sim/support/text.h"

#include <string.h>

// The maximum length of the source text on each side of the change in a description.
constexpr int32_t CONTEXT_BYTES = 120;

static bool would_merge_tokens(char left, char right) {
    static const char operator_characters[] = "+-*/%<>=!&|^";
    return left && right &&
           ((strchr(operator_characters, left) && strchr(operator_characters, right)) ||
            (g_ascii_isalnum(left) && (g_ascii_isalnum(right) || right == '_')) ||
            (strchr("eEpP", left) && strchr("+-", right)));
}

cc_mutant *cc_mutant_new(const cc_source *source, uint32_t start, uint32_t end, const char *kind,
                         const char *replacement) {
    const char before = start ? source->text[start - 1] : 0;
    const char after = source->text[end];
    const size_t length = strlen(replacement);
    uint32_t column = 0;
    const uint32_t line = cc_source_get_line(source, start, &column);
    cc_mutant *mutant = g_new0(cc_mutant, 1);
    *mutant =
        (cc_mutant){.name = g_strdup_printf("%s:%u:%u:%s", source->display_path, line, column, kind),
                    .kind = kind,
                    .source = source,
                    .start = start,
                    .end = end,
                    .replacement = g_strconcat(
                        would_merge_tokens(before, length ? *replacement : after) ? " " : "", replacement,
                        length && would_merge_tokens(replacement[length - 1], after) ? " " : "", nullptr),
                    .flag_indices = g_array_new(false, false, sizeof(uint32_t))};
    return mutant;
}

void cc_mutant_free(cc_mutant *mutant) {
    if (!mutant)
        return;
    g_free(mutant->name);
    g_free(mutant->replacement);
    g_free(mutant->scope);
    g_array_unref(mutant->flag_indices);
    g_free(mutant->note);
    g_free(mutant);
}

// Accepts "killed", "pool-leak" and "killed by pool-leak".
static bool parse_expectation(const char *text, cc_mutant_expectation *expectation) {
    g_auto(GStrv) tokens = cc_split_tokens(text, "");
    if (g_strv_length(tokens) == 3 && cc_token_equals(tokens[0], "killed") &&
        cc_token_equals(tokens[1], "by"))
        return cc_mutant_expectation_parse(tokens[2], expectation) && expectation->property.is_set;
    return g_strv_length(tokens) == 1 && cc_mutant_expectation_parse(tokens[0], expectation);
}

// Reads the `fate` and `note` lines. Other lines are ignored, because git writes its own header lines above a
// diff.
static bool read_patch_header(cc_mutant *mutant, const char *path, GError **error) {
    g_autofree char *text = cc_text_read(path, error);
    if (!text)
        return false;
    g_auto(cc_lines) lines = cc_lines_open(text, path, 1);
    for (char *line; (line = cc_lines_next_raw(&lines)) && !g_str_has_prefix(line, "--- ");) {
        g_auto(GStrv) parts = g_strsplit_set(line + strspn(line, "# \t"), ":=", 2);
        if (g_strv_length(parts) < 2)
            continue;
        const char *key = g_strstrip(parts[0]);
        const char *value = g_strstrip(parts[1]);
        if (cc_token_equals(key, "note"))
            cc_replace_string(&mutant->note,
                              mutant->note ? g_strjoin(" ", mutant->note, value, nullptr) : g_strdup(value));
        if (!cc_token_equals(key, "fate"))
            continue;
        g_autofree char *status_text = g_strndup(value, strcspn(value, ";"));
        if (!parse_expectation(status_text, &mutant->expected))
            return cc_lines_fail(&lines, error,
                                 "'fate' must be killed, timeout, survived, equivalent or the property that "
                                 "must kill the break, not '%s'",
                                 value);
    }
    return true;
}

cc_mutant *cc_mutant_read_break(const cc_rule_spec *spec, const char *name, GError **error) {
    g_autofree char *path = cc_break_find_patch(spec, name, error);
    if (!path)
        return nullptr;
    g_autoptr(cc_mutant) mutant = g_new(cc_mutant, 1);
    *mutant = (cc_mutant){.name = cc_path_get_stem(path),
                          .kind = CC_NAMED_MUTANT_KIND,
                          .flag_indices = g_array_new(false, false, sizeof(uint32_t)),
                          .expected.status = CC_MUTANT_KILLED};
    return read_patch_header(mutant, path, error) ? g_steal_pointer(&mutant) : nullptr;
}

cc_mutant *cc_mutant_from_break(const cc_rule_spec *spec, const char *name, GError **error) {
    g_autoptr(cc_mutant) mutant = cc_mutant_read_break(spec, name, error);
    g_autoptr(GTree) overrides = mutant ? cc_mutant_get_overrides(mutant, spec, error) : nullptr;
    return overrides ? g_steal_pointer(&mutant) : nullptr;
}

cc_source_overrides *cc_mutant_get_overrides(const cc_mutant *mutant, const cc_rule_spec *spec,
                                             GError **error) {
    g_autoptr(GTree) overrides = cc_source_overrides_new();
    const cc_source *source = mutant->source;
    if (!source)
        return cc_break_apply(spec, mutant->name, overrides, error) ? g_steal_pointer(&overrides) : nullptr;
    g_tree_insert(overrides, g_strdup(source->path),
                  g_strdup_printf("%.*s%s%s", (int)mutant->start, source->text, mutant->replacement,
                                  source->text + mutant->end));
    return g_steal_pointer(&overrides);
}

char *cc_mutant_describe(const cc_mutant *mutant) {
    const char *text = mutant->source->text;
    const char *start = text + mutant->start;
    const char *end = text + mutant->end;
    const char *line_start = start;
    while (line_start > text && start - line_start < CONTEXT_BYTES && !strchr("\r\n", line_start[-1]))
        line_start--;
    g_autofree char *after = g_strndup(end, CONTEXT_BYTES);
    after[strcspn(after, "\r\n")] = 0;
    for (char *c = after; *c; c++)
        if (c[0] == '/' && (c[1] == '*' || c[1] == '/'))
            c[0] = c[1] = 0;
    g_autofree char *replacement = g_strstrip(g_strdup(mutant->replacement));
    g_autofree char *description =
        g_strdup_printf("%s%s%s: %.*s[[%.*s => %s]]%s", mutant->source->display_path,
                        mutant->scope ? " " : "", mutant->scope ? mutant->scope : "",
                        (int)(start - line_start), line_start, (int)(end - start), start, replacement, after);
    g_autofree char *valid = g_utf8_make_valid(description, -1);
    g_auto(GStrv) tokens = cc_split_tokens(valid, "");
    return g_strjoinv(" ", tokens);
}
