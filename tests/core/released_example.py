"""The program in the released manual, which must keep running. Do not edit it."""

import numpy as np

from core.curvature import curvature_of
from core.descent import descend
from core.generator import noisy_line
from core.method import Method
from core.problem import pose
from core.summary import summarise
from core.sweep import sweep

problem = pose(summarise(*noisy_line()))
run = descend(problem, learning_rate=0.01, steps=500)
print(run.coefficients[-1].round(4), run.losses[-1].round(4), run.verdict)
print(problem.estimates.round(4), round(curvature_of(problem).stability_limit, 4))
print(descend(problem, 1.0, method=Method("conjugate-gradient")).steps)
print(sweep(problem, Method(), np.array([0.01, 0.02, 0.03]), 1000, np.zeros(2)).steps)
