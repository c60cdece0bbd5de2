cc_add_module(cc_views
  USES cc_model cc_import
  SOURCES
    calibration_view.c
    canvas.c
    check_text.c
    console.c
    cost_view.c
    finding_text.c
    format.c
    html.c
    inspection_view.c
    junit.c
    level_view.c
    markdown.c
    mutation_view.c
    picture.c
    plot.c
    proof_view.c
    rule_listing_view.c
    save.c
    style_sheet.c
    terminal.c
    terminal_scene.c
    tmx.c
    verdict_text.c
)
target_compile_options(cc_views PRIVATE --embed-dir=${PROJECT_SOURCE_DIR})
