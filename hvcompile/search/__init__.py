"""Datasets, and the multigene genetic programming that turns them into models."""

from hvcompile.search.dataset import Dataset, load_dataset
from hvcompile.search.settings import Settings
from hvcompile.search.task import ModelFront
from hvcompile.search.training import train, train_front

__all__ = ["Dataset", "ModelFront", "Settings", "load_dataset", "train", "train_front"]
