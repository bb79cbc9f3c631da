#!/bin/sh
# In the package, pdftotext finds its character maps from the folder that it runs in.
cd "${0%/*}" && exec ./pdftotext.bin "$@"
