FROM python:3.12-slim-bookworm

COPY requirements.txt /source/
RUN pip install --no-cache-dir -r /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source && useradd --create-home site

USER site
WORKDIR /home/site
ENV PYTHONUNBUFFERED=1 TENNIS_HOME=/home/site/data
EXPOSE 8000
ENTRYPOINT ["tennis-site"]
CMD ["web", "--host", "0.0.0.0"]
