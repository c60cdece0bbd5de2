// Writes the listing of rules and properties for a terminal.
#include "reports/views/rule_listing_view.h"

constexpr int32_t NAME_COLUMN_WIDTH = 26;

static void write_entry(cc_console *console, const cc_listing_entry *entry, cc_text_style name_style,
                        int32_t indent) {
    cc_console_write(console, name_style, "%*s%-*s", indent, "", NAME_COLUMN_WIDTH - indent, entry->name);
    cc_console_write_line(console, CC_STYLE_PLAIN, "  %s", entry->summary);
}

void cc_rule_listing_write(cc_console *console, const cc_rule_listing *listing) {
    cc_console_write_line(console, CC_STYLE_BOLD, "Rules, each with its breaks for --break NAME");
    CC_FOR_EACH (rule, &listing->rules) {
        write_entry(console, &rule->entry, CC_STYLE_BOLD, 2);
        CC_FOR_EACH (entry, &rule->breaks)
            write_entry(console, entry, CC_STYLE_PLAIN, 4);
    }
    cc_console_end_line(console);
    cc_console_write_line(console, CC_STYLE_BOLD, "Properties, most severe first, and when each holds");
    CC_FOR_EACH (entry, &listing->properties)
        write_entry(console, entry, CC_STYLE_PLAIN, 2);
}

void cc_rule_listing_write_names(cc_console *console, const cc_rule_listing *listing) {
    CC_FOR_EACH (rule, &listing->rules)
        cc_console_write_line(console, CC_STYLE_PLAIN, "%s", rule->entry.name);
}
