#pragma once

#include <rapidcheck.h>

#include <string>
#include <vector>

namespace assay::test {

// Any of `bits`, in any order and number.
inline rc::Gen<std::string> text_from(const std::vector<std::string>& bits) {
  return rc::gen::map(rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(bits)),
                      [](const std::vector<std::string>& parts) {
                        std::string text;
                        for (const std::string& part : parts) text += part;
                        return text;
                      });
}

}  // namespace assay::test
