name: feature-lessons
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pip
  - hatchling
  - editables
  - beautifulsoup4>=4.13
  - ipykernel>=6.29
  - joblib>=1.4
  - jupyterlab>=4.2
  - matplotlib-base>=3.10
  - nbconvert>=7.16.6
  - nbformat>=5.10
  - numpy>=2.0
  - packaging>=24
  - pandas>=3.0
  - papermill>=2.6
  - pillow>=10
  - pooch>=1.8
  - psutil>=6
  - pyarrow>=19
  - requests>=2.31
  - scikit-learn>=1.9
  - scipy>=1.14
  - seaborn-base>=0.13
  - statsmodels>=0.14.6
  - threadpoolctl>=3.5
  - tqdm>=4.66
  # for the tests
  - distributed>=2025.1
  - hypothesis>=6.100
  - nbval>=0.11
  - openpyxl>=3.1
  - polars>=1.20
  - pytest>=8
  - pytest-xdist>=3.6
  - pip:
      # Not every mirror of conda-forge has these as new.
      - holidays>=0.96
      - python-calamine>=0.12
