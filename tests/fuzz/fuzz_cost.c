/* A budget on the first line, and then a server's reply to /v1/cost, which is judged by it. */
#include <string.h>

#include "common/json.h"
#include "harness/cost/changes.h"
#include "harness/cost/quota.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tp_buffer text = {0};
    tp_buffer_extend(&text, 0);
    tp_buffer_append(&text, data, size);
    char *reply = text.data;
    const char *rule = strsep(&reply, "\n");

    struct tp_error error = {0};
    struct tp_quotas quotas = {0};
    if (!tp_quotas_add(&quotas, rule, &error)) {
        tp_require_clear(&error);
        tp_quotas_finish(&quotas);
    }
    cJSON *json = reply ? tp_json_parse((struct tp_bytes){reply, strlen(reply)}, &error) : NULL;
    struct tp_cost_sheet sheets[2] = {0};
    tp_cost_sheet_read(&sheets[0], tp_json_member(json, "base"));
    tp_cost_sheet_read(&sheets[1], json);
    struct tp_findings findings = {0};
    tp_findings_add_faults(&findings, &sheets[1]);
    tp_findings_add_changes(&findings, &sheets[0], &sheets[1], 5);
    tp_quotas_judge(&quotas, true, "low", &sheets[1], &findings);
    tp_findings_sort(&findings);
    TP_EACH (finding, findings)
        free(tp_finding_line(finding));

    tp_findings_finish(&findings);
    tp_cost_sheet_finish(&sheets[0]);
    tp_cost_sheet_finish(&sheets[1]);
    cJSON_Delete(json);
    tp_quotas_finish(&quotas);
    tp_buffer_finish(&text);
    return 0;
}
