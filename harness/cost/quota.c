#include "harness/cost/quota.h"

#include <math.h>
#include <string.h>

enum {
    MEASURES = TP_MEASURE_SPILLS + 1
};

static const char *measure_name(int measure)
{
    return measure < TP_COUNT_KINDS
               ? tp_count_names[measure]
               : TP_NAMES("work", "cycles", "instructions", "spills")[measure - TP_COUNT_KINDS];
}

/* Where the last word before `end` starts. */
static const char *word_before(const char *text, const char *end)
{
    while (end > text && end[-1] != '.' && end[-1] != ':')
        end--;
    return end;
}

static char *copy_trimmed(const char *start, const char *end)
{
    while (start < end && *start == ' ')
        start++;
    while (end > start && end[-1] == ' ')
        end--;
    return tp_format("%.*s", (int)(end - start), start);
}

/* -1, with an error, if the word before the "=" is none. */
static int find_measure(const char *text, const char *equals, struct tp_error *error)
{
    const char *names[MEASURES + 1] = {0};
    for (int i = 0; i < MEASURES; i++)
        names[i] = measure_name(i);
    char *word = copy_trimmed(word_before(text, equals), equals);
    for (char *dash = word; (dash = strchr(dash, '-'));)
        *dash = '_';
    int measure = tp_name_index(names, word);
    if (measure < 0)
        tp_reject_name(error, "count", word, names);
    free(word);
    return measure;
}

bool tp_is_quota(const char *text)
{
    const char *equals = strrchr(text, '=');
    struct tp_error ignored;
    return equals && !strcasestr(equals, "ms") && find_measure(text, equals, &ignored) >= 0;
}

static bool parse_amount(const char *text, double *amount, struct tp_error *error)
{
    static const char *const units[] = {"",  "B",  "k",   "kB",  "M",   "MB",
                                        "G", "GB", "KiB", "MiB", "GiB", NULL};
    static const double sizes[] = {1, 1, 1e3, 1e3, 1e6, 1e6, 1e9, 1e9, 1 << 10, 1 << 20, 1 << 30};
    char *end = NULL;
    *amount = strtod(text, &end);
    char *unit = copy_trimmed(end, end + strlen(end));
    int index = tp_name_index(units, unit);
    free(unit);
    *amount *= index < 0 ? 1 : sizes[index];
    return (end > text && index >= 0 && *amount >= 0 && isfinite(*amount)) ||
           TP_REJECT(error, "expected an amount such as 50, 100k or 64MiB");
}

static bool parse_quota(const char *text, struct tp_quota *quota, struct tp_error *error)
{
    const char *equals = strrchr(text, '=');
    if (!equals)
        return TP_REJECT(error, "expected [TIER:][NAME.]COUNT=AMOUNT, such as low:draws=50");
    quota->measure = find_measure(text, equals, error);
    if (quota->measure < 0 || !parse_amount(equals + 1, &quota->most, error))
        return false;
    const char *end = word_before(text, equals);
    if (end > text && quota->measure >= TP_MEASURE_WORK) {
        const char *start = word_before(text, end - 1);
        char *id = copy_trimmed(start, end - 1);
        struct tp_error ignored;
        quota->phone = tp_phone_find(id, &ignored);
        end = quota->phone ? start : end;
        free(id);
    }
    quota->scope = copy_trimmed(text, end - (end > text && end[-1] == '.'));
    return quota->measure != TP_MEASURE_CYCLES || !quota->phone || quota->phone->reports_cycles ||
           TP_REJECT(error, "the compiler of %s gives instructions, and no cycles",
                     quota->phone->title);
}

bool tp_quotas_add(struct tp_quotas *quotas, const char *text, struct tp_error *error)
{
    TP_PUSH(*quotas, (struct tp_quota){tp_format("%s", text)});
    bool parsed = parse_quota(text, &quotas->items[quotas->count - 1], error);
    if (!parsed)
        tp_error_prefix(error, "--budget %s", text);
    return parsed;
}

void tp_quotas_finish(struct tp_quotas *quotas)
{
    TP_EACH (quota, *quotas) {
        free(quota->text);
        free(quota->scope);
    }
    free(quotas->items);
    *quotas = (struct tp_quotas){0};
}

char *tp_quotas_gpus(const struct tp_quotas *quotas)
{
    struct tp_buffer list = {0};
    TP_EACH (quota, *quotas) {
        if (quota->measure >= TP_MEASURE_WORK)
            tp_buffer_list(&list, quota->phone ? quota->phone->id : "tier");
    }
    return list.data;
}

static bool names_tier(const struct tp_quota *quota, const char *tier)
{
    return strncasecmp(quota->scope, tier, strlen(tier)) == 0 && quota->scope[strlen(tier)] == ':';
}

/* "" for the frame. Another tier's name stays in it, and so fits nothing. */
static const char *name_in(const struct tp_quota *quota, const char *tier)
{
    const char *name = quota->scope + (names_tier(quota, tier) ? strlen(tier) + 1 : 0);
    return strcasecmp(name, "frame") == 0 ? "" : name;
}

static bool row_matches(const struct tp_cost_row *row, const char *name)
{
    bool matches =
        tp_name_matches(name, row->name) || (row->pointer && !strcmp(name, row->pointer));
    TP_EACH (group, row->groups)
        matches |= tp_name_matches(name, *group);
    return matches;
}

/* A rule with a name is about one of these at a time. */
struct kind {
    const char *noun;
    const struct tp_cost_rows *rows;
};

enum {
    KINDS = 3
};

/* Returns how many of them have the rule's measure. */
static size_t list_kinds(const struct tp_quota *quota, const struct tp_cost_sheet *sheet,
                         struct kind kinds[KINDS])
{
    kinds[0] = (struct kind){"pass", &sheet->passes};
    kinds[1] = (struct kind){"object", &sheet->objects};
    kinds[2] = (struct kind){"material", &sheet->materials};
    if (quota->measure < TP_OBJECT_COUNTS || quota->measure == TP_MEASURE_WORK)
        return KINDS;
    return quota->measure < TP_PASS_COUNTS || quota->measure > TP_MEASURE_WORK;
}

static bool concerns(const struct tp_quota *quota, const struct tp_phone *phone)
{
    return (!quota->phone || quota->phone == phone) &&
           (quota->measure != TP_MEASURE_CYCLES || phone->reports_cycles);
}

bool tp_quota_applies(const struct tp_quota *quota, const char *tier,
                      const struct tp_cost_sheet *sheet)
{
    bool measured = quota->measure < TP_MEASURE_WORK;
    TP_EACH_PHONE (phone, sheet->phones)
        measured |= concerns(quota, *phone);
    const char *name = name_in(quota, tier);
    bool named = !*name;
    struct kind kinds[KINDS];
    for (size_t i = list_kinds(quota, sheet, kinds); !named && i-- > 0;) {
        TP_EACH (row, *kinds[i].rows)
            named |= row_matches(row, name);
    }
    return measured && named;
}

void tp_quota_list_scopes(const struct tp_quota *quota, const char *tier,
                          const struct tp_cost_sheet *sheet, struct tp_strings *scopes)
{
    enum {
        MOST_SCOPES = 2000
    };
    char *prefix = strchr(quota->scope, ':') ? tp_format("%s:", tier) : tp_format("%s", "");
    tp_strings_add(scopes, "%s", *prefix ? prefix : "frame");
    struct kind kinds[KINDS];
    for (size_t i = 0; i < list_kinds(quota, sheet, kinds); i++) {
        for (size_t j = 0; j < kinds[i].rows->count && scopes->count < MOST_SCOPES; j++) {
            const struct tp_cost_row *row = &kinds[i].rows->items[j];
            if (!row->pointer || strcmp(row->name, row->pointer) != 0)
                tp_strings_add(scopes, "%s%s", prefix, row->name);
            TP_EACH (group, row->groups)
                tp_strings_add(scopes, "%s%s", prefix, *group);
        }
    }
    free(prefix);
}

struct trial {
    const struct tp_quota *quota;
    const char *name;
    const struct tp_phone *phone; /* NULL for a count */
    const struct tp_cost_sheet *sheet;
    struct tp_findings *findings;
};

/* Takes over `detail`. */
static void judge(const struct trial *trial, const char *subject, double amount, char *detail)
{
    const struct tp_quota *quota = trial->quota;
    if (amount <= quota->most) {
        free(detail);
        return;
    }
    bool is_work = quota->measure == TP_MEASURE_WORK;
    char *text = tp_format("%s %s%s, and may have %s", tp_amount_exact(amount).text,
                           is_work ? tp_phone_unit(trial->phone) : measure_name(quota->measure),
                           is_work ? " of modelled work" : "", tp_amount_exact(quota->most).text);
    TP_PUSH(*trial->findings,
            (struct tp_finding){TP_FINDING_OVER_BUDGET, tp_format("%s", subject), trial->phone,
                                text, detail, amount / fmax(quota->most, 1)});
}

static double amount_in(const struct trial *trial, const struct tp_cost_row *row)
{
    return trial->phone ? round(row->work[tp_phone_index(trial->phone)])
                        : row->counts[trial->quota->measure];
}

static void judge_rows(const struct trial *trial)
{
    if (!*trial->name) {
        judge(trial, "frame", amount_in(trial, &trial->sheet->frame),
              trial->quota->text ? NULL : tp_format("the tier's budget"));
        return;
    }
    struct kind kinds[KINDS];
    for (size_t i = 0; i < list_kinds(trial->quota, trial->sheet, kinds); i++) {
        double sum = 0;
        TP_EACH (row, *kinds[i].rows)
            sum += row_matches(row, trial->name) ? amount_in(trial, row) : 0;
        judge(trial, trial->name, sum, tp_format("%s", kinds[i].noun));
    }
}

static void judge_programs(const struct trial *trial)
{
    int measure = trial->quota->measure;
    TP_EACH (program, trial->sheet->programs[tp_phone_index(trial->phone)]) {
        double amount = measure == TP_MEASURE_SPILLS   ? tp_program_spills(program)
                        : measure == TP_MEASURE_CYCLES ? program->fragment.cycles
                                                       : program->fragment.instructions;
        if (!*trial->name || tp_name_matches(trial->name, program->pass))
            judge(trial, program->name, amount, tp_program_place(program));
    }
}

static void judge_quota(struct trial trial)
{
    if (trial.quota->measure < TP_MEASURE_WORK)
        judge_rows(&trial);
    TP_EACH_PHONE (phone, trial.sheet->phones) {
        trial.phone = *phone;
        if (trial.quota->measure >= TP_MEASURE_WORK && concerns(trial.quota, *phone))
            (trial.quota->measure == TP_MEASURE_WORK ? judge_rows : judge_programs)(&trial);
    }
}

/* Of two rules alike, the later wins. A tier's own budget is in no list. */
static bool is_overruled(const struct tp_quotas *quotas, const struct tp_quota *quota,
                         const char *tier)
{
    TP_EACH (other, *quotas) {
        if (other == quota || other->measure != quota->measure || other->phone != quota->phone ||
            strcmp(name_in(other, tier), name_in(quota, tier)) != 0)
            continue;
        int order = TP_ORDER(names_tier(other, tier), names_tier(quota, tier));
        if (!quota->text || order > 0 || (!order && other > quota))
            return true;
    }
    return false;
}

void tp_quotas_judge(const struct tp_quotas *quotas, bool with_tiers, const char *tier,
                     const struct tp_cost_sheet *sheet, struct tp_findings *findings)
{
    TP_EACH (quota, *quotas) {
        if (!is_overruled(quotas, quota, tier))
            judge_quota((struct trial){quota, name_in(quota, tier), NULL, sheet, findings});
    }
    for (int count = 0; with_tiers && count < TP_COUNT_KINDS; count++) {
        struct tp_quota own = {.scope = (char[]){""}, .measure = count, sheet->budgets[count]};
        if (own.most > 0 && !is_overruled(quotas, &own, tier))
            judge_quota((struct trial){&own, "", NULL, sheet, findings});
    }
}
