/* What a phone's compiler prints. */
#include <math.h>
#include <string.h>

#include "renderer/cost/figures.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tp_figures figures;
    tp_figures_parse((struct tp_bytes){data, size}, &figures);
    double sum = figures.vertex.cycles + figures.vertex.instructions + figures.fragment.cycles +
                 figures.fragment.instructions + figures.fragment.spills;
    if (!isfinite(sum) || sum < 0 || (figures.verdict == TP_COMPILES) != !strlen(figures.reason))
        abort();
    return 0;
}
