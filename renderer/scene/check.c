#include "renderer/scene/check.h"

#define TP_OWNER struct tp_check
static const struct tp_field check_fields[] = {
    TP_FIELD(times, NULL, "A golden for each of these times, in place of the scene's own.",
             TP_SECONDS),
    TP_FIELD(tiers, NULL, "Check only on these tiers."),
    {0},
};
const struct tp_table tp_check_table = TP_TABLE("check", check_fields, NULL);
