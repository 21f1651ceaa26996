"""The fourth stage: conversion of the IR to a Python script or notebook."""
