"""The dashboard: scenes, controls, figures, sentences and pages. It holds no formula."""
