# harness/cost/page/ is the page of a report of costs, which builds on a sweep's.
COST_PAGE = $(sort $(wildcard harness/cost/page/*)) $(addprefix harness/lab/page/,parts.js sweep.css)

$(BUILD)/obj/cost_page.o: $(COST_PAGE) tools/embed | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo "embed harness/cost/page"
	@tools/embed tp_cost_page $(COST_PAGE) > $(@:.o=.c)
	@$(CC) $(PROJECT_FLAGS) $(CFLAGS) -c $(@:.o=.c) -o $@

$(BUILD)/tidepool $(BUILD)/libprograms.a: $(BUILD)/obj/cost_page.o
