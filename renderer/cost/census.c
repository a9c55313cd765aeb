#include "renderer/cost/census.h"

#include "renderer/cost/traffic.h"

/* One instance of a draw, or all of one that has none. */
static bool count(struct tp_census *census, const struct tp_pass *pass, const struct tp_draw *draw,
                  struct tp_charge *charge, struct tp_error *error)
{
    const struct tp_geometry *geometry = &draw->geometry;
    struct tp_tally *tally = &census->counter.gpu->tally;
    *tally = (struct tp_tally){0};
    if (!tp_counter_add(&census->counter, draw,
                        (struct tp_fragment_sum){&charge->counts[TP_FRAGMENTS]}, error))
        return false;
    charge->subject = draw->subject;
    charge->counts[TP_DRAWS] = (double)tally->draws;
    charge->counts[TP_TRIANGLES] = (double)tally->triangles;
    charge->counts[TP_VERTICES] =
        (double)(geometry->generate ? 3 * tally->triangles : geometry->vertex_count);
    charge->counts[TP_SMALL_TRIANGLES] = (double)tp_count_small_triangles(draw, &pass->spec.target);
    tp_inventory_add(&census->inventory, pass, draw);
    return true;
}

static bool count_draws(struct tp_census *census, const struct tp_pass *pass,
                        struct tp_charge *charge, struct tp_error *error)
{
    if (!tp_counter_begin(&census->counter, pass, error))
        return false;
    TP_EACH (draw, pass->draws) {
        for (size_t i = 0; i < tp_draw_instance_count(draw); i++) {
            struct tp_draw one = draw->instances ? tp_draw_instance(draw, i) : *draw;
            if (!count(census, pass, &one, charge++, error))
                return false;
        }
    }
    tp_counter_end(&census->counter);
    return true;
}

/* A built-in filter needs no second drawing. */
static bool covers_once(const struct tp_pass *pass)
{
    return pass->spec.start == TP_START_OVERWRITTEN && !pass->over && pass->draws.count == 1 &&
           pass->draws.items[0].geometry.key == tp_geometry_screen().key &&
           !pass->draws.items[0].state.region[2];
}

static bool see(struct tp_onlooker *onlooker, const struct tp_pass *pass, struct tp_error *error)
{
    struct tp_census *census = (struct tp_census *)onlooker;
    if (tp_pass_is_resolve(pass) || (!pass->draws.count && !pass->base && !pass->over))
        return true;
    size_t first = census->charges.count;
    TP_EACH (draw, pass->draws) {
        for (size_t i = 0; i < tp_draw_instance_count(draw); i++)
            TP_PUSH(census->charges, (struct tp_charge){pass, draw});
    }
    struct tp_charge *charges = census->charges.items + first;
    /* A history's draws are only patterns. */
    if (!pass->spec.history.advance && !covers_once(pass))
        return count_draws(census, pass, charges, error);
    TP_EACH (draw, pass->draws)
        tp_inventory_add(&census->inventory, pass, draw);
    if (!pass->spec.history.advance) {
        charges->counts[TP_DRAWS] = charges->counts[TP_TRIANGLES] = 1;
        charges->counts[TP_VERTICES] = 3;
        charges->counts[TP_FRAGMENTS] = (double)pass->spec.target.width * pass->spec.target.height;
    }
    return true;
}

void tp_census_init(struct tp_census *census, const struct tp_frame *frame, struct tp_gpu *gpu,
                    struct tp_cost_sheet *sheet, bool cold)
{
    *census = (struct tp_census){{see}, frame, cold, {gpu}, {frame, gpu, sheet}};
}

/* The draws that the pass really made: instances share one. */
static double draws_of(const struct tp_pass *pass)
{
    if (tp_pass_is_resolve(pass))
        return 0;
    return (double)(pass->cached ? pass->draws.count : pass->tally.draws);
}

void tp_census_write(struct tp_census *census, const struct tp_frame_programs *programs)
{
    const struct tp_graph *graph = &census->frame->graph;
    bool *baked = census->cold ? tp_alloc(graph->schedule.count, sizeof(*baked))
                               : tp_find_baked_passes(graph);
    struct tp_ledger ledger;
    tp_ledger_init(&ledger, census->frame, programs, census->inventory.sheet);
    const struct tp_charge *charge = census->charges.items;
    size_t left = census->charges.count;
    TP_EACH (each, graph->schedule) {
        const struct tp_pass *pass = *each;
        if (pass->spec.aside)
            continue;
        struct tp_cost_row row = {pass->name, .cached = baked[pass->order - 1]};
        for (; left && charge->pass == pass; left--)
            tp_ledger_charge(&ledger, charge++, &row);
        row.counts[TP_DRAWS] = draws_of(pass);
        if (pass->spec.history.advance)
            row.counts[TP_TRIANGLES] = (double)pass->tally.triangles;
        tp_count_traffic(baked, pass, row.counts);
        tp_ledger_add_pass(&ledger, &row);
    }
    tp_ledger_finish(&ledger);
    tp_inventory_write(&census->inventory, baked);
    free(baked);
}

void tp_census_finish(struct tp_census *census)
{
    tp_counter_finish(&census->counter);
    tp_inventory_finish(&census->inventory);
    free(census->charges.items);
}
