# harness/lab/page/ is the page of a sweep's report.
SWEEP_PAGE = $(sort $(wildcard harness/lab/page/*))

$(BUILD)/obj/sweep_page.o: $(SWEEP_PAGE) tools/embed | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo "embed harness/lab/page"
	@tools/embed tp_sweep_page $(SWEEP_PAGE) > $(@:.o=.c)
	@$(CC) $(PROJECT_FLAGS) $(CFLAGS) -c $(@:.o=.c) -o $@

$(BUILD)/tidepool: $(BUILD)/obj/sweep_page.o

$(BUILD)/tests/unit/test_statistics: $(call objects,$(addprefix harness/lab/,\
	statistics.c timings.c verdict.c))
