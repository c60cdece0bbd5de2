// Suggests the legend lines for a level that cannot be imported. A kind or a layer is suggested only on
// evidence from the file. Otherwise the line has a placeholder that the legend parser rejects until the user
// replaces it.
#pragma once

#include "sim/import/import_plan.h"

/// Appends a [legend] section for the unmapped values of `plan` or, if there are none, for selecting a layer.
void cc_append_legend_suggestion(GString *out, const cc_import_plan *plan);

/// Appends the name of `layer` to `out`, in the syntax of a legend's layer list.
void cc_append_layer_name(GString *out, const cc_source_layer *layer);
