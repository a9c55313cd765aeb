# harness/report/page/ is the page of a check's report.
REPORT_PAGE = $(sort $(wildcard harness/report/page/*))

$(BUILD)/obj/report_page.o: $(REPORT_PAGE) tools/embed | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo "embed harness/report/page"
	@tools/embed tp_report_page $(REPORT_PAGE) > $(@:.o=.c)
	@$(CC) $(PROJECT_FLAGS) $(CFLAGS) -c $(@:.o=.c) -o $@

$(BUILD)/tidepool: $(BUILD)/obj/report_page.o

$(BUILD)/tests/unit/test_flip: $(BUILD)/%: $(BUILD)/obj/%.o \
		$(call objects,harness/diff/*.c) $(LIBRARY)
	$(call link,-lcmocka)
