#pragma once

#include "assay/io/pages/xml_tree.h"

namespace assay {

// True for an element that is not what the page says: a script, a menu, a control, the site's
// footer, or something hidden.
bool is_clutter(xml::Node element);

}  // namespace assay
