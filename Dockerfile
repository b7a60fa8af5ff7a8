# `autograder` with its sandbox, for a computer that does not run Linux. docs/instructors.md has the commands.
FROM python:3.12-slim-bookworm
# What an assignment needs besides, such as R's Debian packages or the lines of its requirements.txt.
ARG APT_PACKAGES=""
ARG PIP_PACKAGES=""
RUN apt-get update && apt-get install --yes --no-install-recommends libseccomp2 $APT_PACKAGES
COPY . /tmp/source
RUN python -m pip install --no-cache-dir --constraint /tmp/source/constraints.txt /tmp/source $PIP_PACKAGES && rm -r /tmp/source
WORKDIR /course
ENTRYPOINT ["autograder"]
