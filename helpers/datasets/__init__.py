"""The course's data: bundled, downloaded, or simulated in place of a download."""
