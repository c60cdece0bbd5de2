// clipcheck list
#include "tests/support/cli.h"

Test(list, has_a_line_for_each_rule_break_and_property) {
    command_result result = run_shell(
        "clipcheck list > all && cd $SRC/sim/rules && for name in * $(basename -s .patch */breaks/*); do "
        "grep -Eq \"^ +$name  +[a-zA-Z]\" $OLDPWD/all || echo $name; done");
    assert_exit(result, 0);
    cr_assert_str_empty(result.out);
    for (cc_property property = 0; property < CC_PROPERTY_COUNT; property++)
        assert_contains(read_file("all"), cc_property_get_summary(property));
}

Test(list, prints_only_names_or_json) {
    command_result result = run_shell("diff <(clipcheck list --names) <(LC_ALL=C ls $SRC/sim/rules)");
    assert_exit(result, 0);
    result = run_shell("clipcheck list box --json");
    assert_exit(result, 0);
    const json_t *rules = require_array(result.json, "rules");
    cr_assert_eq(json_array_size(rules), 1);
    cr_assert_eq(json_array_size(require_array(json_array_get(rules, 0), "breaks")), 3);
    cr_assert_eq(json_array_size(require_array(result.json, "properties")), CC_PROPERTY_COUNT);
}
