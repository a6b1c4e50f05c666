"""The baseline: the playground as most people would write it in Streamlit."""

import numpy as np
import plotly.express as px
import streamlit as st
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import confusion_matrix

from benchmarks.textbook import gradient_descent, sigmoid


@st.cache_data
def load() -> tuple[np.ndarray, ...]:
    data = load_breast_cancer()
    train, test = np.split(np.random.RandomState(42).permutation(569), [455])
    X = (data.data - data.data[train].mean(axis=0)) / data.data[train].std(axis=0)
    return X[train], data.target[train], X[test], data.target[test], data.feature_names


st.set_page_config(layout="wide")
X, y, X_test, y_test, names = load()
start = float(st.query_params.get("learning_rate", 0.01))
rate = st.sidebar.slider("Learning rate", 0.001, 1.0, start, 0.001, format="%.3f")
iterations = st.sidebar.slider("Iterations", 1, 10_000, 1000)
lam = st.sidebar.slider("Lambda", 0.0, 100.0, 1.0)

w, b, costs = gradient_descent(X, y, rate, iterations, lam)
z = X_test @ w + b
left, right = st.columns(2)
left.plotly_chart(px.line(y=costs, height=300))
right.plotly_chart(px.scatter(x=z, y=sigmoid(z), color=y_test.astype(str), height=300))
left.plotly_chart(px.imshow(confusion_matrix(y_test, z > 0), text_auto=True, height=300))
right.plotly_chart(px.bar(x=w, y=names, orientation="h", height=300))
