#include "cli/probe_report.h"

#include "base/memory.h"
#include "cli/probe_sections.h"

#include <string.h>

static void print_table(const Section *section, Log *log) {
    int widths[MOST_SECTION_COLUMNS] = {0};
    for (int i = 0; i < section->cell_count; i++) {
        int *width = &widths[i % section->columns];
        *width = int_max(*width, (int)strlen(section->cells[i]));
    }
    for (int i = 0; i < section->cell_count; i++) {
        bool last = (i + 1) % section->columns == 0;
        int width = widths[i % section->columns];
        if (section->is_text)
            width = last ? 0 : -width;
        log_printf(log, "  %*s%s", width, section->cells[i], last ? "\n" : "");
    }
}

void probe_print(const Probe *probe, Log *log) {
    Section sections[SECTION_COUNT];
    probe_sections_make(sections, probe);
    for (int s = 0; s < SECTION_COUNT; s++) {
        log_printf(log, "\n%s\n", sections[s].title);
        print_table(&sections[s], log);
        for (char **note = sections[s].notes; *note; note++)
            log_printf(log, "  %s\n", *note);
        if (sections[s].missing)
            log_printf(log, "  %s\n", sections[s].missing);
        for (int i = 0; s == SECTION_RANKS && i < probe->warnings.count; i++)
            log_warn(log, "%s", probe->warnings.lines[i]);
    }
    probe_sections_release(sections);
}

static void show_table(Html *page, const Section *section) {
    const char *tags[2][2] = {{"td", "th"}, {"td class=left", "th class=left"}};
    html_table_begin(page, (const char *const[]){NULL});
    for (int i = 0; i < section->cell_count; i++) {
        if (i > 0 && i % section->columns == 0)
            html_row(page, false);
        html_element(page, tags[section->is_text][i < section->columns], "%s", section->cells[i]);
    }
    html_table_end(page);
}

/* A table of plotted figures is folded away. */
static void show_plots(Html *page, const Section *section) {
    html_markup(page, "<div class=columns>\n");
    for (int p = 0; p < section->plot_count; p++)
        plot_draw(page, &section->plots[p]);
    html_markup(page, "</div>\n");
    for (char *const *note = section->notes; *note; note++)
        html_element(page, "p class=note", "%s", *note);
    html_markup(page, "<details><summary class=note>The figures</summary>\n");
    show_table(page, section);
    html_markup(page, "</details>\n");
}

static void show_section(Html *page, const Section *section) {
    html_element(page, "h2", "%s", section->title);
    if (section->plot_count > 0)
        show_plots(page, section);
    else if (section->cell_count > 0)
        show_table(page, section);
    if (section->missing)
        html_element(page, "p", "%s", section->missing);
}

bool probe_save_page(const Probe *probe, const char *path) {
    Section sections[SECTION_COUNT];
    probe_sections_make(sections, probe);
    char *title = memory_printf("Probe of %s", probe->bindings->host);
    char *subtitle = memory_printf("duomd %s on %d rank%s", DUOMD_VERSION, probe->rank_count,
                                   probe->rank_count > 1 ? "s" : "");
    Html page;
    html_begin(&page, title, subtitle);
    for (int i = 0; i < probe->warnings.count; i++)
        html_element(&page, "p class=warning", "%s", probe->warnings.lines[i]);
    for (int s = 0; s < SECTION_COUNT; s++)
        show_section(&page, &sections[s]);
    free(title);
    free(subtitle);
    probe_sections_release(sections);
    return html_save(&page, path);
}
