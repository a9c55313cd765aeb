# The preview page, the API's description and the gallery are part of the daemon.
below = $(sort $(shell find $(1) -not -name '.*'))
GALLERY_FOLDERS = $(wildcard scenes/models scenes/textures scenes/shaders)

# $(call embed,SYMBOL,ROOT): a table of the prerequisites under ROOT that are files. Folders are
# prerequisites too, so that removing a file is noticed.
define embed
	@mkdir -p $(@D)
	@echo "embed $(2)"
	@EMBED_ROOT=$(2) tools/embed $(1) $$(find $(filter-out tools/embed,$^) /dev/null -maxdepth 0 -type f) > $(@:.o=.c)
	@$(CC) $(PROJECT_FLAGS) $(CFLAGS) -c $(@:.o=.c) -o $@
endef

$(BUILD)/obj/web.o: $(call below,server/web) tools/embed | $(AFTER_SETUP)
	$(call embed,tp_web_files,server/web)

$(BUILD)/obj/gallery.o: $(sort $(wildcard scenes scenes/*.json)) \
		$(foreach folder,$(GALLERY_FOLDERS),$(call below,$(folder))) tools/embed | $(AFTER_SETUP)
	$(call embed,tp_gallery_files,scenes)

$(BUILD)/tidepoold: $(BUILD)/obj/web.o $(BUILD)/obj/gallery.o
