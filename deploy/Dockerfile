FROM python:3.11-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends libldap-dev libsasl2-dev
COPY . /source
WORKDIR /source
RUN python -m venv /opt/hakam && /opt/hakam/bin/pip install --no-cache-dir -c requirements-dev.txt '.[server,oidc,ldap]'

FROM python:3.11-slim-bookworm
RUN apt-get update && apt-get install -y --no-install-recommends libldap-2.5-0 libldap-common \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 900 --home-dir /var/lib/hakam hakam \
    && install -d -o hakam -m 700 /var/lib/hakam /var/backups/hakam
COPY --from=build /opt/hakam /opt/hakam
COPY deploy/gunicorn.conf.py /opt/hakam/
ENV PATH=/opt/hakam/bin:$PATH HAKAM_HOME=/var/lib/hakam HAKAM_BIND=0.0.0.0:8000
USER hakam
WORKDIR /var/lib/hakam
CMD ["gunicorn", "--config", "/opt/hakam/gunicorn.conf.py"]
