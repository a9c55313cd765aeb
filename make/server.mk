$(BUILD)/tidepoold: $(call objects,server/*.c server/*/*.c) $(LIBRARY)
	$(link)
