# The preview page and the gallery are part of the daemon. Their folders are prerequisites too, so
# that removing a file is noticed.
WEB = $(sort $(shell find server/web -not -name '.*'))
GALLERY = $(sort $(shell find scenes -path scenes/features -prune -o -not -name '.*' \
	-not -name suite.json -print))
LIBRARY_LOOKS = shaders/library $(sort $(wildcard $(addprefix shaders/library/*.,gdshader effect)))

# $(call embed,SYMBOL,ROOT,PATHS)
define embed
	@mkdir -p $(@D)
	@echo "embed $(2)"
	@EMBED_ROOT=$(2) tools/embed $(1) $$(find $(3) -maxdepth 0 -type f) > $(@:.o=.c)
	@$(CC) $(PROJECT_FLAGS) $(CFLAGS) -c $(@:.o=.c) -o $@
endef

$(BUILD)/obj/web.o: $(WEB) tools/embed | $(AFTER_SETUP)
	$(call embed,tp_web_files,server/web,$(WEB))

$(BUILD)/obj/gallery.o: $(GALLERY) tools/embed | $(AFTER_SETUP)
	$(call embed,tp_gallery_files,scenes,$(GALLERY))

$(BUILD)/obj/looks.o: $(LIBRARY_LOOKS) tools/embed | $(AFTER_SETUP)
	$(call embed,tp_library_files,shaders/library,$(LIBRARY_LOOKS))

$(BUILD)/tidepoold: $(BUILD)/obj/web.o $(BUILD)/obj/gallery.o $(BUILD)/obj/looks.o
