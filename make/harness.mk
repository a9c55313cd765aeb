$(BUILD)/tidepool: $(call objects,harness/*.c harness/*/*.c) $(LIBRARY)
	$(link)
