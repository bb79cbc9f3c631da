// Checks one answer against its context. The arguments are flags, such as --verifier lexical.
#include <assay/assay.h>

#include <iostream>

int main(int argc, char** argv) {
  try {
    const assay::api::Checker checker({argv + 1, argv + argc});
    const assay::api::Record record{"Marie Curie was born in Warsaw. She died in 1944.",
                                    {"Marie Curie was born in Warsaw. She died on 4 July 1934."},
                                    "Who was Marie Curie?"};
    for (const assay::api::Result& result : checker.check({record})) {
      if (result.status == "failed") throw std::runtime_error(result.error);
      for (const assay::api::Claim& claim : result.claims)
        std::cout << claim.verdict << ": " << claim.text << '\n';
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
