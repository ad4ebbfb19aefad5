# micromamba create -f bench/peers/environment.yml
name: dockhand-peers
channels:
  - conda-forge
dependencies:
  - python=3.12
  - scikit-learn<1.8 # The newest that scikit-learn-intelex takes.
  - scikit-learn-intelex
  - hmmlearn
  - lightgbm
  - pandas
  - py-opencv
  - pytorch-cpu
  - stable-baselines3
